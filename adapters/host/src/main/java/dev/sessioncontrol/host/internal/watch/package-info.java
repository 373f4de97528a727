/** Follows queries: by the file system's events where there are any, and else by polling. */
@NullMarked
package dev.sessioncontrol.host.internal.watch;

import org.jspecify.annotations.NullMarked;
