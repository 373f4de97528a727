/** Finds, starts, identifies and ends processes. */
@NullMarked
package dev.sessioncontrol.host.internal.process;

import org.jspecify.annotations.NullMarked;
