"""Prints the best CPU milliseconds of OpenCV's SSIM on a grey 1080p pair, on one thread."""
import time

import cv2
import numpy as np

cv2.setNumThreads(1)
want, got = np.random.default_rng(1).integers(0, 256, (2, 1080, 1920), dtype=np.uint8)


def once():
    start = time.process_time()
    cv2.quality.QualitySSIM_compute(want, got)
    return time.process_time() - start


print("cpu_ms", 1000 * min(once() for _ in range(6)))
