/** A command-line tool that uses only the library's public API. */
@NullMarked
package dev.sessioncontrol.cli;

import org.jspecify.annotations.NullMarked;
