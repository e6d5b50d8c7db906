"""The pretrained models, all run by ONNX Runtime."""
