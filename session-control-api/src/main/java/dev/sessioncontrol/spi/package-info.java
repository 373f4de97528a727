/**
 * What an adapter implements. An adapter reads a store and opens doors; it never decides whether a
 * change succeeded.
 */
@NullMarked
package dev.sessioncontrol.spi;

import org.jspecify.annotations.NullMarked;
