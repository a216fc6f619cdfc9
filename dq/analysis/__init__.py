"""What the stored scores of an experiment come to: means, ranks and statistical tests."""
