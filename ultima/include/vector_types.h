// The prelude already has everything in these headers.
// Also: vector_functions.h device_functions.h device_launch_parameters.h device_atomic_functions.h math_functions.h
// Also: host_defines.h device_types.h texture_types.h surface_types.h texture_fetch_functions.h
