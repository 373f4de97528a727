/** The adapter for Grok. */
@NullMarked
package dev.sessioncontrol.grok;

import org.jspecify.annotations.NullMarked;
