/** The adapter for OpenAI Codex. */
@NullMarked
package dev.sessioncontrol.codex;

import org.jspecify.annotations.NullMarked;
