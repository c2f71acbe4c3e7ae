"""How the camera has blurred the page, learnt by comparing the print with its photograph."""

import cv2
import numpy as np

from neglectweb.scans.light import disc, square

REACH = 8  # pixels: of the widest blur that is modelled
SIDE = 256  # pixels: of the tiles whose spectra are summed


class Optics:
    def __init__(self, printed: np.ndarray, seen: np.ndarray) -> None:
        self.power, self.cross = np.zeros((SIDE, SIDE)), np.zeros((SIDE, SIDE), complex)
        taper = cv2.createHanningWindow((SIDE, SIDE), cv2.CV_32F) ** 0.5
        seen = seen * (cv2.dilate(printed, square(2 * REACH)) > 0)
        printed, seen = (
            np.pad(p, [(0, -side % SIDE) for side in p.shape]) for p in (printed, seen)
        )
        for y in range(0, printed.shape[0], SIDE):
            for x in range(0, printed.shape[1], SIDE):
                a, b = (_spectrum(p[y : y + SIDE, x : x + SIDE] * taper) for p in (printed, seen))
                self.power += np.abs(a) ** 2
                self.cross += a.conj() * b

    def kernel(self) -> np.ndarray:
        """The filter that best turns the print into the photograph: blur, shake and sharpening."""
        response = self.cross / (self.power + 0.01 * self.power.mean() + 1e-9)
        near = slice(SIDE // 2 - REACH, SIDE // 2 + REACH + 1)
        kernel = np.fft.fftshift(np.fft.ifft2(response).real)[near, near][::-1, ::-1]
        # The marks themselves lie around the figures, and would pass for a faint halo.
        rim = np.concatenate([kernel[0], kernel[-1], kernel[:, 0], kernel[:, -1]])
        return ((kernel - rim.mean()) * disc(2 * REACH)).astype(np.float32)

    def blur(self) -> float:
        """In the worst direction, the SD in pixels of a Gaussian that loses as much detail."""
        frequency = np.fft.fftfreq(SIDE) + 1j * np.fft.fftfreq(SIDE)[:, None]
        coarse, fine = (np.abs(np.abs(frequency) - f) < 0.012 for f in (0.025, 0.08))
        sector = np.rint(np.angle(frequency) / (np.pi / 4)) % 4
        bands = [fine & (sector == index) for index in range(4)]
        enough = 0.05 * self.power[fine].sum()
        worst = min(self._gain(band) for band in bands if self.power[band].sum() >= enough)
        kept = np.clip(worst / max(self._gain(coarse), 1e-3), 1e-3, 1)
        return float(np.sqrt(-np.log(kept) / (2 * np.pi**2 * (0.08**2 - 0.025**2))))

    def _gain(self, band: np.ndarray) -> float:
        return float(self.cross[band].real.sum() / (self.power[band].sum() + 1e-9))


def _spectrum(tile: np.ndarray) -> np.ndarray:
    return cv2.dft(tile, flags=cv2.DFT_COMPLEX_OUTPUT).view(np.complex64)[..., 0]
