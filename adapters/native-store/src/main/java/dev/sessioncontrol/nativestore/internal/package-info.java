/** The files of the native store. Not an API: anything here may change. */
@NullMarked
package dev.sessioncontrol.nativestore.internal;

import org.jspecify.annotations.NullMarked;
