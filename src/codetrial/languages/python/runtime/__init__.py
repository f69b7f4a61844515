"""What runs inside the sandbox: the candidate's runner, the examiners, and the link between them.

Only the standard library, only relative imports, and nothing newer than Python 3.9.
"""
