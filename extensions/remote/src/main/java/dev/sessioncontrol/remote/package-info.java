/** A {@link dev.sessioncontrol.SessionControl} on another host, and a catalog across hosts. */
@NullMarked
package dev.sessioncontrol.remote;

import org.jspecify.annotations.NullMarked;
