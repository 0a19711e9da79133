"""The works that the measures come from, for a report's list of references."""

BENNETT = "Bennett, Alpert and Goldstein (1954). Communications through limited-response questioning."
CASTRO = (
    "Castro (2011). Developing reliability metrics and validation tools for datasets with deep linguistic information."
)
COHEN = "Cohen (1960). A coefficient of agreement for nominal scales."
COHEN_WEIGHTED = "Cohen (1968). Weighted kappa."
DAVIES_FLEISS = "Davies and Fleiss (1982). Measuring agreement for multinomial data."
DEN_OUDEN = "Den Ouden (2004). Prosodic realizations of discourse structure."
FLEISS = "Fleiss (1971). Measuring nominal scale agreement among many raters."
FOURNIER = "Fournier (2013). Evaluating text segmentation using boundary edit distance."
GWET = "Gwet (2008). Computing inter-rater reliability and its variance in the presence of high agreement."
IRUSKIETA = "Iruskieta, da Cunha and Taboada (2015). A qualitative comparison method for rhetorical structures."
KRIPPENDORFF = "Krippendorff (2004). Content analysis: an introduction to its methodology."
MARCU = "Marcu, Romera and Amorrortu (1999). Experiments in constructing a corpus of discourse trees."
MATHET = (
    "Mathet, Widlöcher and Métivier (2015). "
    "The unified and holistic method gamma for inter-annotator agreement measure and alignment."
)
MOREY = "Morey, Muller and Asher (2017). How much progress have we made on RST discourse parsing?"
PEVZNER_HEARST = "Pevzner and Hearst (2002). A critique and improvement of an evaluation metric for text segmentation."
PK = "Beeferman, Berger and Lafferty (1999). Statistical models for text segmentation."
SCOTT = "Scott (1955). Reliability of content analysis: the case of nominal scale coding."
SHROUT_FLEISS = "Shrout and Fleiss (1979). Intraclass correlations: uses in assessing rater reliability."
SKJAERHOLT = "Skjærholt (2014). A chance-corrected measure of inter-annotator agreement for syntax."
VAN_DER_VLIET = "Van der Vliet. Inter annotator agreement in discourse analysis. Talk, University of Groningen."
