/** The adapters for OpenCode and for Kilo, which is built from it. */
@NullMarked
package dev.sessioncontrol.opencode;

import org.jspecify.annotations.NullMarked;
