"""Tables and exports of labels. Where one can be read in two ways, the reader stops and names the option."""
