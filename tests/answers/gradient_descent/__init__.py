RIGHT = {}
WRONG = {}
CLAIMS = {}
