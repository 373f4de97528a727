/**
 * {@link dev.sessioncontrol.nativestore.NativeStore}, where a host keeps conversations of its own,
 * and the adapter that lists and changes them.
 */
@NullMarked
package dev.sessioncontrol.nativestore;

import org.jspecify.annotations.NullMarked;
