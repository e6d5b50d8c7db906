"""`voicecheck.Study`, made of one part for each kind of work."""

from voicecheck.api.cloning import Cloning
from voicecheck.api.deciding import Deciding
from voicecheck.api.importing import Importing
from voicecheck.api.listening import Listening


class Study(Importing, Cloning, Listening, Deciding):
    """One person's takes, the clones of their voice, and the decision.

    `create` makes the folder if it is new. `voice_model` names an ONNX speaker model to use, and
    a `pronunciation_scorer` of "azure" uploads the study's audio.
    """
