/** Requests to the servers of harnesses, each sent at most once. */
@NullMarked
package dev.sessioncontrol.support.internal.http;

import org.jspecify.annotations.NullMarked;
