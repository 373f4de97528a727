/** A first program with the library. */
@NullMarked
package dev.sessioncontrol.quickstart;

import org.jspecify.annotations.NullMarked;
