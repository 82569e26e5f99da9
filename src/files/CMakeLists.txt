find_package(Iconv REQUIRED)

stillpoint_module(files csv.cpp numbers.cpp output_file.cpp text_input.cpp units.cpp)
target_link_libraries(stillpoint_files PUBLIC fmt::fmt PRIVATE Iconv::Iconv)
