"""Evidence of copying: submissions that are alike, and those that hold the solution.

copydetect does not fit. It gives every name one token, so `np.sum` equals `np.mean`, and it scores
a pair by the share of text in common, however many others wrote the same.
"""
