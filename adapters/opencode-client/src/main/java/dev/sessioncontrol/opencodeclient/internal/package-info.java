/** The client of {@code opencode serve}, which the adapter and the runs share. */
@NullMarked
package dev.sessioncontrol.opencodeclient.internal;

import org.jspecify.annotations.NullMarked;
