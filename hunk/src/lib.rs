//! Read, write, load and link AmigaDOS hunk files, and build disk images.
