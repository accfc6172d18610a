"""The part of `leafwise_gui.pictures` that runs in a worker process, which should not load Qt."""


def draw_structures(wishes: list[tuple]) -> list[bytes | None]:
    from leafwise.descriptors.depiction import depict

    return [
        depict(smiles, width, height, highlight=highlight, mesogen=mesogen, dark=dark)
        for smiles, width, height, highlight, mesogen, dark in wishes
    ]
