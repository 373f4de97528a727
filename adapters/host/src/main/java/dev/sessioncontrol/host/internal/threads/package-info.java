/** Threads that leave nothing behind in a host program, and the parts that wait on them. */
@NullMarked
package dev.sessioncontrol.host.internal.threads;

import org.jspecify.annotations.NullMarked;
