/** The adapter for Cline. */
@NullMarked
package dev.sessioncontrol.cline;

import org.jspecify.annotations.NullMarked;
