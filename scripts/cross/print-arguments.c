// Stands in for the shells that Wine lacks. It prints its command line as it came and then each
// argument as the C runtime reads it, in UTF-8, with a NUL after each.
#include <windows.h>

static void print(const wchar_t *text) {
  static char bytes[3 * 32768];
  DWORD length = WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, sizeof bytes, NULL, NULL);
  WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), bytes, length, &length, NULL);
}

int wmain(int count, wchar_t **arguments) {
  print(GetCommandLineW());
  for (int i = 1; i < count; i++) print(arguments[i]);
  return 0;
}
