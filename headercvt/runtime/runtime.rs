#![allow(warnings, unsafe_code, clippy::all, clippy::undocumented_unsafe_blocks)]

use ::core::ffi::{
    CStr, c_char, c_int, c_long, c_longlong, c_short, c_uint, c_ulong, c_ulonglong, c_ushort,
    c_void,
};

macro_rules! handle {
    ($name:ident) => {
        #[repr(transparent)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(pub *mut c_void);

        impl $name {
            pub const NULL: Self = Self(::core::ptr::null_mut());
        }
    };
}

/// A library may use values that its header does not name, which a Rust enum could not hold.
macro_rules! enumeration {
    ($name:ident: $base:ty { $($member:ident = $value:expr,)* }) => {
        #[repr(transparent)]
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
        pub struct $name(pub $base);

        $(pub const $member: $name = $name($value);)*

        impl $name {
            pub fn name(self) -> Option<&'static str> {
                $(if self == $member { return Some(stringify!($member)); })*
                None
            }
        }

        impl ::core::fmt::Debug for $name {
            fn fmt(&self, _f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                match self.name() {
                    Some(_name) => _f.write_str(_name),
                    None => write!(_f, "{}({})", stringify!($name), self.0),
                }
            }
        }
    };
}

macro_rules! flags {
    ($name:ident $($members:tt)*) => {
        enumeration!($name $($members)*);

        impl $name {
            pub const fn contains(self, _other: Self) -> bool {
                self.0 & _other.0 == _other.0
            }
        }

        impl ::core::ops::BitOr for $name {
            type Output = Self;
            fn bitor(self, _other: Self) -> Self {
                Self(self.0 | _other.0)
            }
        }

        impl ::core::ops::BitAnd for $name {
            type Output = Self;
            fn bitand(self, _other: Self) -> Self {
                Self(self.0 & _other.0)
            }
        }

        impl ::core::ops::Not for $name {
            type Output = Self;
            fn not(self) -> Self {
                Self(!self.0)
            }
        }
    };
}

/// Each names the function that was called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// The library lacks the function.
    Missing(&'static str),
    Failed(&'static str, _Status),
}

impl ::core::fmt::Display for Error {
    fn fmt(&self, _f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        match self {
            Self::Missing(_name) => write!(_f, "the library has no function {_name}"),
            Self::Failed(_name, _status) => write!(_f, "{_name} failed with {_status:?}"),
        }
    }
}

impl ::core::error::Error for Error {}
