/** The adapter for OpenCode. */
@NullMarked
package dev.sessioncontrol.opencode;

import org.jspecify.annotations.NullMarked;
