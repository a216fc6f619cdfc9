"""Everything that is wrong with some datasets, worst first.

workflow     `dq audit`, on datasets or on files
findings     runs the checks of `sql/audit/checks/`, and stores and reads what they find
measuring    the tables that the checks read
matrices     the part of those that is matrix algebra, on a sample of each dataset
"""
