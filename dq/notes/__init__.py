"""What the workflows tell the user as they run: a file for each, of functions from facts to words.

They lie below the workflows, not in `presentation/`, because a caller in Python gets them too.
"""
