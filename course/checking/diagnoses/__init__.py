"""The slips that can be made in any exercise, so that no exercise has to list them.

A diagnosis says only what its evidence shows. None of them changes a mark.
"""
