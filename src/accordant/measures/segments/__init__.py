"""Agreement on segmentation: van der Vliet's two kappas, F1, the window measures and Fournier's."""
