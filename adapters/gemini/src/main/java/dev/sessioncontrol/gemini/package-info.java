/** The adapter for Gemini CLI. */
@NullMarked
package dev.sessioncontrol.gemini;

import org.jspecify.annotations.NullMarked;
