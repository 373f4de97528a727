/** Hermes's store and doors. Not API. */
@NullMarked
package dev.sessioncontrol.hermes.internal;

import org.jspecify.annotations.NullMarked;
