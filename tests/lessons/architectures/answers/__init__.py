from tests.lessons.architectures.answers import attention, autoencoders, images, sequences, transfer

PARTS = (images, sequences, attention, autoencoders, transfer)

RIGHT = {name: answers for part in PARTS for name, answers in part.RIGHT.items()}
WRONG = {name: answers for part in PARTS for name, answers in part.WRONG.items()}
CLAIMS = {claim: test for part in PARTS for claim, test in part.CLAIMS.items()}
