/** LIVE doors: connections to running conversations, over the Agent Client Protocol. */
@NullMarked
package dev.sessioncontrol.support.internal.live;

import org.jspecify.annotations.NullMarked;
