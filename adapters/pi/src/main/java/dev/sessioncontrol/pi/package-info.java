/** The adapter for pi. */
@NullMarked
package dev.sessioncontrol.pi;

import org.jspecify.annotations.NullMarked;
