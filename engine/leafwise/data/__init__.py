"""From a chemist's file to the numbers that a model is trained on."""
