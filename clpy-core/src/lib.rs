//! Arrays on OpenCL devices.
