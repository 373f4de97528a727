/** File locks, the library's own files, the user's folders, and lines of bounded length. */
@NullMarked
package dev.sessioncontrol.host.internal.files;

import org.jspecify.annotations.NullMarked;
