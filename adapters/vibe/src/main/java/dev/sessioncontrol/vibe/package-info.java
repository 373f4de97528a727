/** The adapter for Mistral Vibe. */
@NullMarked
package dev.sessioncontrol.vibe;

import org.jspecify.annotations.NullMarked;
