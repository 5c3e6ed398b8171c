site_name: ClPy
site_dir: target/manual
use_directory_urls: false
strict: true
theme:
  name: readthedocs
  highlightjs: false
validation:
  omitted_files: warn
  anchors: warn

nav:
  - index.md
  - Starting:
      - install.md
      - from-cupy.md
      - examples.md
      - performance.md
      - debugging.md
  - Arrays:
      - compatibility.md
      - devices.md
      - float64.md
      - primitives.md
      - products.md
      - linalg.md
      - fft.md
      - random.md
      - scipy.md
      - ndimage.md
      - special.md
      - failures.md
      - limits.md
  - Your own code:
      - kernels.md
      - interop.md
      - extensions.md
      - ultima.md
      - ultima-library.md
      - ultima-hosts.md
      - headercvt.md
  - Contributing:
      - architecture.md
      - ultima-internals.md
      - testing.md
      - fuzzing.md
      - conformance.md
