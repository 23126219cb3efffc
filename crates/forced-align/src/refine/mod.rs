//! The second pass, which sharpens word boundaries.
