"""The files of ReCode's first seed: for each family and change, a size and a SHA-256."""

# fmt: off
FILES = {
    "nlaugmenter": {
        "BackTranslation":
            (217_265, "3aedc51fd04afabe0ded257d021e6606639d7d5007849f21fa11c21c704a0086"),
        "ButterFingersPerturbation":
            (219_358, "7bed015f466055027ec29866a6d5920a44744f115e587c0710eb5f2fc780d3f9"),
        "ChangeCharCase":
            (219_358, "5539ec5ae921ee3d3cfa03146e3076e5552d683bb078a799f9404baa4fdf8d96"),
        "EnglishInflectionalVariation":
            (214_096, "c418f90fce4a03552de1c29d09c959963a548e9b32d4048647efa1c7e2a1d1fd"),
        "SwapCharactersPerturbation":
            (219_365, "efada0157d3ad27d2a5e6e98024ac6d52417e4c458d505062f430b372e61b47f"),
        "SynonymInsertion":
            (230_571, "2375e895c88c29e6929bc4f78fb5e2752f9d4932e47886c7d977bde4cc3ce0d3"),
        "SynonymSubstitution":
            (223_733, "d64127b8e5beb22dbbe895e62edc562063d84d26641b7d3625963b783d04c7b7"),
        "TenseTransformationFuture":
            (224_236, "299dfaf2e75d9414bd5922f4638c07761e8841641a97e3e2be04b3906b602935"),
        "TenseTransformationPast":
            (221_024, "f223a150ba16da31069c203b8d39b83493bc37a70a5a633a3dd2e05a75aa21f1"),
        "WhitespacePerturbation":
            (220_411, "5bfcbfe5ed1df31080bfee1ccb7272387d961bc6ecb2a7a9f6e839c025f2ab6f"),
    },
    "func_name": {
        "FuncRenameButterFinger":
            (214_438, "8b52b75b8169464c929b9c504ecd6cac5923b97cfe49b92300a5a8e6db354b6b"),
        "FuncRenameCamelCase":
            (213_657, "88f14c67dbb32ed666372d3d052eedc8c6b0f2aee82e36fc741190b61348c645"),
        "FuncRenameChangeChar":
            (214_438, "19514264138b22229d3795413e1de03579e95e4ac9e899933b3f539d8616213b"),
        "FuncRenameInflectionalVariation":
            (214_813, "d73b7d8ffab5abc3c637592e13c11e5a9909767ccf46a22c97aa94943f1ac011"),
        "FuncRenameSwapChar":
            (214_438, "2cb6627cabda85cb341e75f03d01acaf071a8dd7dcc518960a4fc957da30530e"),
        "FuncRenameSynonymSub":
            (214_438, "1d49078ba3e2b196b9344535bef34a43021f038fad9561d6ee7c53450609a6a2"),
    },
    "natgen": {
        "DeadCodeInserterLast":
            (333_263, "3e28dcef5788361467d585f5baa3244fbac33fab06670749fc4ccaa3f0fa0e1b"),
        "DeadCodeInserter":
            (332_422, "50324f9a5a73621c7457f16fe884e90f655ecd4455394badd0426c942ddcc75d"),
        "ForWhileTransformer":
            (326_246, "8a1b27bdc384fd11e8cac369a7d45b81dc2770b02008094005b1d9d3291accd1"),
        "OperandSwap":
            (322_980, "c283c7271742c21836d96c9f72a9187b3a316f5dda47a098bbb1aed27fbac352"),
        "VarRenamerCB":
            (323_065, "d312ff4922231e3ac8c95c357af37228bd3bdd8c9565ea8e2302fa66d0020dfa"),
        "VarRenamerNaive":
            (324_532, "ea58355c4c61a498e83b75f4365d640ebe42c5fb0676c416d07162b0b3f873b1"),
        "VarRenamerRN":
            (323_168, "2234a9626f3c20db6045e9260e20e72267652b1439069daac4e47a8fa248abad"),
    },
    "format": {
        "doc2comments":
            (315_619, "c5307c4aee28b071b77f8278e32d43feaa063146c1396daed5ddaee15c6a268e"),
        "new_line_aftercode":
            (316_261, "426feec8e7a36aaaf20d49a79a1d6df3e8f2f3cc2d53c6def07006aae673288d"),
        "new_line_afterdoc":
            (316_261, "01cb0bab7b9a15fddd33e55737323ea095a5d8f7c43b9c6b3692dcb0413efbec"),
        "new_lines":
            (316_601, "74de06568062f94e6e560a5d6435061b5b24d293474c2659126d6031f9c08962"),
        "split_lines":
            (316_759, "25718605b2212e24da9a46a35e63369c65203c25d1a9157bf62a6c153e2c460f"),
        "tab_indent":
            (310_755, "b097451713261f6e4e23f33675ffba5c5ab4ca81598ab7a0c3a1a6d429fe2601"),
    },
}
PARTIAL = (315_933, "5eb7a5f8c38e2d9e2c9f9fd73d12e1677fbaece9ae56297453f28c6b63913337")
# fmt: on

SPOILT = dict.fromkeys(FILES["natgen"], "91") | {"ForWhileTransformer": "75 91 95 150"}
"""The tasks whose changed code still compiles, and no longer passes."""
OLD_NAMES = {"33": "sort_third", "55": "fib", "63": "fibfib"}
"""Where a function was renamed, these solutions and tests still call it by its old name."""
