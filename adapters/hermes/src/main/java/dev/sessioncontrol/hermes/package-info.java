/** The adapter for Hermes. */
@NullMarked
package dev.sessioncontrol.hermes;

import org.jspecify.annotations.NullMarked;
