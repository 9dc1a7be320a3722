//! Prolog's numbers and evaluable functions.
