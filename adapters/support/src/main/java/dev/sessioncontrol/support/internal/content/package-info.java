/**
 * Goes quickly through the stored bytes of many conversations, for a search or a count of usage.
 */
@NullMarked
package dev.sessioncontrol.support.internal.content;

import org.jspecify.annotations.NullMarked;
