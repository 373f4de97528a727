/** Serves one table of methods on stdio, a Unix socket and HTTP. */
@NullMarked
package dev.sessioncontrol.server;

import org.jspecify.annotations.NullMarked;
