// CUDA's maths API.
#pragma once

#include <ultima/elementary.h>
#include <ultima/bits.h>
#include <ultima/conversions.h>
