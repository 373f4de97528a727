/** The adapter for goose. */
@NullMarked
package dev.sessioncontrol.goose;

import org.jspecify.annotations.NullMarked;
